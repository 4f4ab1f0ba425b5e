/** Each feature registers its parts when it is imported. */
import "./chat/items";
import "./fleet";
import "./status/chips";
import "./views";
