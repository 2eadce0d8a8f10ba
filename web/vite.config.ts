import { readdirSync, readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

/** The notices of everything that the page carries. */
function licences(more: string[]): Plugin {
  const files = [
    "@chessire/pieces/ORIGINAL-GRAPHICS-LICENSE",
    "@chessire/pieces/LICENSE",
    "@kurkle/color/LICENSE",
    "chart.js/LICENSE.md",
    "cm-chessboard/LICENSE",
    "idb/LICENSE",
    "preact/LICENSE",
    "ts-fsrs/LICENSE",
    "@open-spaced-repetition/srs-kit/LICENSE",
    "valibot/LICENSE.md",
  ];
  return {
    name: "licences",
    generateBundle() {
      const notices = files.map((file) => `${file}\n\n${readFileSync(`node_modules/${file}`)}`);
      this.emitFile({
        type: "asset",
        fileName: "licences.txt",
        source: [...notices, ...more].join("\n\n"),
      });
    },
  };
}

/** Starts the page on the WebAssembly engine, and adds that, Stockfish and the service worker. */
function site(): Plugin {
  return {
    name: "site",
    transformIndexHtml: { order: "pre", handler: (html) => html.replace("main.ts", "site.ts") },
    buildStart() {
      this.emitFile({ type: "chunk", id: "src/offline.ts", fileName: "offline.js" });
      const source = readFileSync("../build/site/hunch.wasm");
      this.emitFile({ type: "asset", fileName: "hunch.wasm", source });
      for (const name of readdirSync("../build/stockfish")) {
        const file = readFileSync(`../build/stockfish/${name}`);
        this.emitFile({ type: "asset", fileName: `stockfish/${name}`, source: file });
      }
      // So that Node.js takes hunch.js for a module.
      this.emitFile({ type: "asset", fileName: "package.json", source: '{ "type": "module" }\n' });
    },
  };
}

// src/server/pages.cpp and src/offline.ts know these files by name.
export default defineConfig(({ mode }) => ({
  base: "./",
  plugins:
    mode === "site"
      ? [
          site(),
          licences([
            readFileSync("../build/site/NOTICES", "utf8"),
            `stockfish/\n\n${readFileSync("../build/stockfish/README.txt")}`,
          ]),
        ]
      : [licences([])],
  resolve: { alias: { react: "preact/compat" } },
  worker: { format: "es" },
  build: {
    outDir: mode === "site" ? "../dist/site" : "dist",
    emptyOutDir: true,
    modulePreload: false,
    rolldownOptions: { output: { entryFileNames: "app.js", assetFileNames: "style[extname]" } },
  },
}));
