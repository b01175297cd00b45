import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

// public/.gitkeep is copied to dist/ by every build, so that Go always has a folder to embed.
export default defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { tsconfigPaths: true },
  build: {
    target: ["safari16.4", "chrome111"],
    // The content security policy refuses data: addresses.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
  },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
