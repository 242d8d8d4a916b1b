export default {
  base: "./",
  worker: { format: "es" },
  server: { fs: { allow: [".."] } },
  build: { chunkSizeWarningLimit: 2000 },
};
