import { t } from "../i18n";
import { late } from "../ui/late";
import { settingsSections } from "../workspace/slots";
import "./keyboard";
import "./worker";

const sections = () => import("./sections");

settingsSections.register("notifications", {
  title: () => t("push.title"),
  order: 60,
  component: late(async () => (await sections()).Notifications),
});
settingsSections.register("devices", {
  title: () => t("devices.title"),
  order: 61,
  component: late(async () => (await sections()).Devices),
});
