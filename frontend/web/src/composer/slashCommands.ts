import { useMemo } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Session, SlashCommand } from "../api/types";
import { t } from "../i18n";
import type { Source } from "./completion";

const COMMAND = /^\/(.{0,200})$/;

/** Completes the commands of the agent and of plugins after a `/` at the start. */
export function useSlashCommands({ id, agent }: Session): Source {
  return useMemo(() => {
    let commands: SlashCommand[] | undefined;
    return {
      label: t("slash.list"),
      icon: "execute",
      at(text, caret) {
        const typed = COMMAND.exec(text.slice(0, caret))?.[1];
        return typed === undefined ? undefined : { start: 0, typed };
      },
      async find(typed) {
        if (!typed) commands = undefined; // A plugin may have come or gone.
        commands ??= await reply(api.GET("/api/v1/sessions/{session}/commands", { params: ofSession(id) }));
        const place = ({ name }: SlashCommand) => name.toLowerCase().indexOf(typed.toLowerCase());
        return commands
          .filter((command) => place(command) >= 0)
          .sort((one, other) => place(one) - place(other) || Number(other.name === typed) - Number(one.name === typed))
          .map(({ name, hint, description }) => ({
            text: `/${name} `,
            title: `/${name} ${hint}\n${description}`,
            name: `/${name}`,
            detail: [hint, description].filter(Boolean).join(" · "),
          }));
      },
    };
  }, [id, agent.commands_revision]);
}
