/** Each feature registers its parts when it is imported. */
import "./agent-settings";
import "./chat/items";
import "./composer";
import "./context";
import "./files";
import "./fleet";
import "./handoff";
import "./phone";
import "./inbox";
import "./sidebar";
import "./status/chips";
import "./terminal";
import "./views";
import "./workspace";
import "./worktrees";
import "./settings";
import "./palette";
