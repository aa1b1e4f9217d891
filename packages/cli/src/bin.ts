#!/usr/bin/env node
import { exitSoon } from "@threadkeep/internal/process/safe-exit";
import manifest from "../package.json" with { type: "json" };
import { runCli } from "./main.ts";

exitSoon(await runCli({ version: manifest.version }));
