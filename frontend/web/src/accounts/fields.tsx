import { t } from "../i18n";
import { ErrorText } from "../ui/action";
import { Field } from "../ui/fields";

type Props = Parameters<typeof Field>[0];

export function TextField(props: Props) {
  return <Field {...props} required set={(text) => props.set(text.trim())} />;
}

export function NameField({ taken, ...field }: Pick<Props, "value" | "set"> & { taken: boolean }) {
  const help = t("accounts.nameHelp");
  return (
    <div class="field">
      <TextField {...field} label={t("accounts.name")} pattern="[a-z0-9][a-z0-9_\-]{0,39}" title={help} />
      {taken ? <ErrorText error={t("accounts.nameTaken")} /> : <p class="footnote">{help}</p>}
    </div>
  );
}
