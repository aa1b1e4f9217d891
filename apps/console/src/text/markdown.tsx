import { ImageOff } from "lucide-react";
import { memo, useDeferredValue } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { Boundary } from "../ui/boundary.tsx";
import { Code } from "./highlighted.tsx";
import { SafeLink } from "./safe-link.tsx";

/** Longer text is shown as it is: parsing it again for each chunk would freeze the page. */
const MOST_CHARS = 60_000;

// Raw HTML comes out as text, since no plugin that parses it is given.
const components: Components = {
  a: ({ href, children }) => <SafeLink href={href}>{children}</SafeLink>,
  // Loading an image would tell its host who reads this, and could carry data out in its address.
  img: ({ src, alt }) => (
    <SafeLink href={String(src ?? "")}>
      <ImageOff /> {alt || "image"}
    </SafeLink>
  ),
  input: ({ checked }) => (
    <span role="img" aria-label={checked ? "done" : "not done"}>
      {checked ? "☑" : "☐"}
    </span>
  ),
  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    const language = /language-([\w+#-]+)/.exec(String(code.properties.className))?.[1];
    return <Code text={text.replace(/\n$/, "")} language={language} />;
  },
};

const plugins = [remarkGfm];

const Parsed = memo(({ text }: { text: string }) => (
  <ReactMarkdown remarkPlugins={plugins} components={components}>
    {text}
  </ReactMarkdown>
));

export function Markdown({ text }: { text: string }) {
  const settled = useDeferredValue(text);
  const plain = <p className="verbatim">{text}</p>;
  return (
    <div className="markdown">
      <Boundary resetKey={settled} fallback={plain}>
        {text.length > MOST_CHARS ? plain : <Parsed text={settled} />}
      </Boundary>
    </div>
  );
}
