import { library } from "../../tsup.base.ts";

export default library({
  entry: ["src/index.ts", "src/bin.ts"],
  dts: { entry: "src/index.ts" },
  loader: { ".md": "text" },
});
