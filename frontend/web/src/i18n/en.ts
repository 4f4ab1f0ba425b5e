import { merged } from "./catalogue";

export default merged(import.meta.glob("../**/strings/en.ts", { eager: true, import: "default" }));
