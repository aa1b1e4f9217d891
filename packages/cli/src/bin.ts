#!/usr/bin/env node
import manifest from "../package.json" with { type: "json" };
import { runCli } from "./main.ts";

process.exit(await runCli({ version: manifest.version }));
