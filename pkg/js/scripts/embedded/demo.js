import { bundle } from "../bundler.js";

export default {
  "tool/dev/demo/demo.js": await bundle("demo/main.ts", { minify: true, external: ["/v1/like-button.js"] }),
};
