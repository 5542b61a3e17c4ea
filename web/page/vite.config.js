export default {
  base: "./",
  // The page's policy allows no `data:` addresses.
  build: { outDir: "../site", emptyOutDir: true, assetsInlineLimit: 0 },
};
