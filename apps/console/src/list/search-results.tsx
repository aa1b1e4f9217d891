import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { idSchema, limits, type SearchMatch } from "@threadkeep/contract";
import { SearchX } from "lucide-react";
import { Fragment, useEffect } from "react";
import { Link } from "wouter";
import { hrefOf } from "../navigation/hash-routing.ts";
import { useSession } from "../session/session.ts";
import { escapeBidi } from "../ui/exact.tsx";
import { Empty, Failure, Loading, More } from "../ui/states.tsx";
import { Ago } from "../ui/time.tsx";
import { useSettled } from "../ui/use-settled.ts";
import { ConversationRow } from "./conversation-row.tsx";

/** A page of a search may be empty though there is more, so pages are read until there are this many. */
const ENOUGH = 20;
const MOST_IDS = 10;

/** With `within`, every match in that conversation. */
export function SearchResults({ text: typed, within }: { text: string; within?: string }) {
  const { backend } = useSession();
  const text = useSettled(typed);
  const byId = useQuery({
    queryKey: ["ids", text],
    queryFn: () => backend.listConversations({ prefix: text, limit: MOST_IDS }),
    enabled: !within && idSchema.safeParse(text).success,
  });
  const named = (!within && byId.data?.conversations) || [];

  const { data, error, refetch, isFetching, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ["search", text, within],
    queryFn: ({ pageParam }) => backend.search({ text, conversationId: within, after: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    refetchOnWindowFocus: false,
  });
  const matches = data?.pages.flatMap((page) => page.matches) ?? [];
  const wanting = hasNextPage && !error && matches.length < ENOUGH;
  useEffect(() => {
    if (wanting && !isFetching && data) fetchNextPage();
  }, [wanting, isFetching, data, fetchNextPage]);

  return (
    <>
      <Failure error={error ?? byId.error} retry={refetch} />
      {within && (
        <p className="muted">
          In <code>{within}</code> alone.{" "}
          <Link href={hrefOf("/conversations", { q: text })}>Search all conversations</Link>
        </p>
      )}
      {named.length > 0 && (
        <ul className="rows card" aria-label="Conversations with this id">
          {named.map((conversation) => (
            <ConversationRow key={conversation.id} {...conversation} />
          ))}
        </ul>
      )}
      {matches.length > 0 && (
        <ul className="rows card" aria-label="Matches">
          {matches.map((match, at) => (
            <Fragment key={at}>
              <MatchRow {...match} />
              {!within &&
                matches[at + 1 - limits.matchesPerConversation]?.conversationId === match.conversationId && (
                  <li className="rest">
                    <Link href={hrefOf("/conversations", { q: text, in: match.conversationId })} data-stop>
                      All matches in this conversation
                    </Link>
                  </li>
                )}
            </Fragment>
          ))}
        </ul>
      )}
      {isFetching || wanting ? (
        <Loading />
      ) : hasNextPage ? (
        <More onClick={() => fetchNextPage()}>{within ? "Show more matches" : "Search further back"}</More>
      ) : (
        data &&
        !byId.isLoading &&
        matches.length + named.length === 0 && (
          <Empty title="No matches" icon={<SearchX />}>
            No id, title, message, reply or tool call holds that text.
          </Empty>
        )
      )}
    </>
  );
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: A terminal's colour codes begin with one.
const COLOURS = /\x1b(\[[\d;]*m?)?/g;
const withoutColours = (snippet: string) => snippet.replace(COLOURS, "");

function MatchRow({ conversationId, title, seq, at, source, before, match, after }: SearchMatch) {
  const place = source === "title" ? {} : { at: seq, q: match, before: withoutColours(before) };
  return (
    <li>
      <Link href={hrefOf(`/c/${conversationId}`, place)} data-stop>
        <bdi className="title clip">{escapeBidi(title || conversationId)}</bdi>
        <span className="tag">{source}</span>
        <bdi className="snippet muted">
          {escapeBidi(withoutColours(before))}
          <mark>{escapeBidi(match)}</mark>
          {escapeBidi(withoutColours(after))}
        </bdi>
        <span className="muted small">
          <Ago at={at} />
        </span>
      </Link>
    </li>
  );
}
