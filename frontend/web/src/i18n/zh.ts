import { merged } from "./catalogue";

export default merged(import.meta.glob("../**/strings/zh.ts", { eager: true, import: "default" }));
