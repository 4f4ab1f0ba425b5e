import { Fragment } from "preact";
import { layout } from "../router";
import { Divider } from "./Divider";
import { GroupView } from "./GroupView";
import { groups, total } from "./layout";
import { phone } from "./screen";
import "./workspace.css";

export function Workspace() {
  const { columns, active } = layout.value;
  const shown = phone.value
    ? columns
        .map((column) => ({ ...column, groups: column.groups.filter(({ id }) => id === active) }))
        .filter((column) => column.groups.length > 0)
    : columns;
  return (
    <main class="workspace">
      {shown.map((column, across) => (
        <Fragment key={column.id}>
          <Divider side="right" first={shown[across - 1]} second={column} />
          <div class="groups" style={{ flexGrow: column.size / total(shown) }}>
            {column.groups.map((group, down) => (
              <Fragment key={group.id}>
                <Divider side="down" first={column.groups[down - 1]} second={group} />
                <GroupView
                  group={group}
                  share={group.size / total(column.groups)}
                  active={group.id === active}
                  alone={groups(layout.value).length === 1}
                />
              </Fragment>
            ))}
          </div>
        </Fragment>
      ))}
    </main>
  );
}
