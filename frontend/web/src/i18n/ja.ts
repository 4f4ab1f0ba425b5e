import { merged } from "./catalogue";

export default merged(import.meta.glob("../**/strings/ja.ts", { eager: true, import: "default" }));
