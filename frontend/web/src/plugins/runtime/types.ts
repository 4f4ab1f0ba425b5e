import type { components } from "../../api/schema";

type Schemas = components["schemas"];

export type Place = Omit<Schemas["PluginFrame"], "page">;
export type DeclaredCommand = Place & Partial<Schemas["PluginCommand"]>;
export type MenuEntry = Schemas["PluginMenuEntry"];
export type Keys = Schemas["PluginKeys"];
export type Chip = Schemas["PluginChip"];
export type Theme = Schemas["PluginTheme"];
