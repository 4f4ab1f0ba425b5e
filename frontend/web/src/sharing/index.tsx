import { t } from "../i18n";
import { type ChipProps, statusChips } from "../status/StatusBar";
import { Icon } from "../ui/Icon";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";

export const PublishedFile = late(async () => (await import("./PublishedFile")).PublishedFile);
const BoardDialog = late(async () => (await import("./BoardDialog")).BoardDialog);

function Board({ session: { id, board } }: ChipProps) {
  if (!board) return null;
  const show = () => showOverlay((close) => <BoardDialog session={id} onClose={close} />);
  return (
    <>
      <Icon name="done" />
      <button type="button" class="text-button" aria-haspopup="dialog" onClick={show}>
        {t("board.chip", board)}
      </button>
    </>
  );
}

statusChips.register("board", Board);
