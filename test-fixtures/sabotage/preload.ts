import { editOnLoad } from "../edit-on-load.ts";
import { SABOTAGES } from "./sabotages.ts";

const name = new URL(import.meta.url).searchParams.get("remove");
if (name) editOnLoad(SABOTAGES[name]);
