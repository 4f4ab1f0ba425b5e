import "./sections.css";

export { Devices } from "./Devices";
export { Notifications } from "./Notifications";
