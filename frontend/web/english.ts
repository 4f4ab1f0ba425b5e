/** Gives each module the English strings that it names, so that those of late code load with that code. */
import { fileURLToPath } from "node:url";
import { type Plugin, runnerImport } from "vite";
import { type Catalogue, keysNamedIn } from "./src/i18n/catalogue.ts";

const SOURCE = fileURLToPath(new URL("src/", import.meta.url));

export function english(): Plugin {
  let catalogue: Catalogue;
  return {
    name: "english",
    enforce: "pre",
    async buildStart() {
      const { module, dependencies } = await runnerImport<{ default: Catalogue }>(`${SOURCE}i18n/en.ts`);
      for (const file of dependencies) this.addWatchFile(file);
      catalogue = module.default;
    },
    transform: {
      filter: { id: { include: `${SOURCE}**/*.{ts,tsx}`, exclude: `${SOURCE}**/strings/*` } },
      handler(code) {
        const strings = keysNamedIn(code, Object.keys(catalogue)).map((key) => [key, catalogue[key]]);
        if (strings.length === 0) return;
        const learn = `import { learn as __learn } from ${JSON.stringify(`${SOURCE}i18n`)};`;
        return `${code}\n${learn}\n__learn(${JSON.stringify(Object.fromEntries(strings))});`;
      },
    },
  };
}
