import { hasCode, ThreadkeepError } from "@threadkeep/contract";
import { digestOfJson } from "../../plan/digest.ts";
import type { TaskSource } from "../source.ts";
import { type ApiOptions, createApi } from "./api.ts";
import { deliverToIssue } from "./deliver.ts";
import {
  dependenciesOf,
  type Issue,
  type IssueSettings,
  issueSchema,
  taskOf,
  versionOf,
} from "./issue-task.ts";
import { commentSchema, findMarked, markerOf } from "./result-comment.ts";

/** The open issues that have a label, and those that this run has delivered and closed. */
export function createGitHubSource(options: IssueSettings & ApiOptions & { runId: string }): TaskSource {
  const { repository, label, runId } = options;
  const api = createApi(options);
  const issues = `/repos/${repository}/issues`;
  const deliveredAt = new Map<string, boolean>();

  /** A delivered issue stays in the plan, or running again would be a new revision. */
  async function belongs(issue: Issue, signal?: AbortSignal): Promise<boolean> {
    if (issue.pull_request) return false;
    if (issue.state === "open") return true;
    if (issue.comments === 0) return false;
    const version = versionOf(issue);
    const moment = `${version} ${issue.updated_at} ${issue.comments}`;
    if (!deliveredAt.has(moment)) {
      const comments = await api.list(`${issues}/${issue.number}/comments`, commentSchema, signal);
      deliveredAt.set(moment, findMarked(comments, markerOf(runId, version)) !== undefined);
    }
    return deliveredAt.get(moment) === true;
  }

  /** Why an issue outside the plan does not meet a dependency, if it does not. */
  async function obstacle(number: number, signal?: AbortSignal): Promise<string | undefined> {
    try {
      const { state, state_reason } = await api.get(`${issues}/${number}`, issueSchema, signal);
      if (state === "open") return "is open and not in the plan";
      return state_reason === "not_planned" || state_reason === "duplicate" ? "was closed undone" : undefined;
    } catch (error) {
      if (hasCode(error, "not_found")) return "does not exist";
      throw error;
    }
  }

  return {
    kind: "github",
    name: `the issues of ${repository} labelled ${JSON.stringify(label)}`,

    async read(signal) {
      // Oldest first, so that a new issue does not shift the pages.
      const query = `labels=${encodeURIComponent(label)}&state=all&sort=created&direction=asc`;
      const planned = new Map<number, Issue>();
      for (const issue of await api.list(`${issues}?${query}`, issueSchema, signal)) {
        if (await belongs(issue, signal)) planned.set(issue.number, issue);
      }
      const outside = new Map<number, { of: number; why: string | undefined }>();
      for (const issue of planned.values()) {
        for (const number of dependenciesOf(issue, repository)) {
          if (planned.has(number) || outside.has(number)) continue;
          outside.set(number, { of: issue.number, why: await obstacle(number, signal) });
        }
      }
      return {
        fingerprint: digestOfJson([[...planned.values()].map(versionOf), [...outside]]),
        interpret() {
          for (const [number, { of, why }] of outside) {
            if (!why) continue;
            throw new ThreadkeepError(
              "not_ready",
              `${repository}#${of} depends on #${number}, which ${why}.`,
              {
                hint: `Finish #${number}, label it ${JSON.stringify(label)}, or remove the dependency.`,
              },
            );
          }
          const met = new Set(outside.keys());
          return { tasks: [...planned.values()].map((issue) => taskOf(issue, options, met)) };
        },
      };
    },

    async deliver(delivery, signal) {
      const [named, number] = delivery.origin.ref.split("#");
      if (named !== repository) return "changed";
      return deliverToIssue(delivery, { api, path: `${issues}/${Number(number)}`, label, signal });
    },
  };
}
