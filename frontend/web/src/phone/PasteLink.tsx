import { t } from "../i18n";
import "./paste-link.css";

/** An installed app has no address bar, and on iOS its cookies are not the browser's. */
export function PasteLink() {
  function logIn(event: SubmitEvent) {
    event.preventDefault();
    const link = new URL(String(new FormData(event.currentTarget as HTMLFormElement).get("link")));
    location.assign(new URL(`login${link.search}`, document.baseURI));
  }
  return (
    <form class="paste-link" onSubmit={logIn}>
      <input
        class="input"
        name="link"
        type="url"
        required
        pattern=".*/login\?code=.+"
        autocomplete="off"
        aria-label={t("pair.paste")}
        placeholder={t("pair.paste")}
      />
      <button type="submit" class="button">
        {t("pair.logIn")}
      </button>
    </form>
  );
}
