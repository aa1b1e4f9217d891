import type { Context } from "../context.ts";
import { exitCodes } from "../exit-codes.ts";
import { counted } from "../render/counted.ts";
import { printResult } from "../report.ts";
import { openService, type ServiceFlags } from "../serve/service.ts";

export async function worker(context: Context, flags: ServiceFlags): Promise<number> {
  const service = await openService(context, "worker", flags);
  await service.start();
  const { maxTurns } = flags;
  await printResult(context, { ready: true, maxTurns }, `Ready to run ${counted(maxTurns, "turn")} at once.`);
  await service.drained();
  return exitCodes.done;
}
