import { test } from "vitest";
import { execSync } from "node:child_process";
import { createHttpBackend } from "@threadkeep/transport-http/client";
import { button, signedIn, startServer, newPage } from "./browser.ts";
const REPLY="## Done\n\n1. one\n   - nested\n2. two\n\n- [x] one\n- [ ] two\n\n| File | Lines |\n| --- | --: |\n| a.js | 2 |\n\n"+"|column_heading".repeat(14)+"\n"+"|-".repeat(14)+"\n"+"|value".repeat(14)+"\n\n> quote \u202eevil text";
const script=`({say,update,ask})=>({async prompt(){
update({ sessionUpdate: "agent_thought_chunk", content: { type: "text", text: "Hmm, think" } });
update({ sessionUpdate: "plan", entries:["completed", "in_progress", "pending"].map((status) => ({ content: status, status, priority: "low" })) });
say(${JSON.stringify(REPLY)});
update({ sessionUpdate: "agent_message_chunk", content: { type: "image", mimeType:"image/png", data:"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==" } });
await ask({toolCallId:"a",kind:"execute",title:"x",rawInput:{command:"echo \\u202ehi שלום 1 2\\n\\n\\n\\nrm x",e:"","":"v"}});
}})`;
test("shots", async()=>{
 const s=await startServer({script});
 await s.send("c","scripted","go \u202eabc def","approval.requested");
 await s.ask("d","echo hi"); await s.ask("e","echo ctl");
 await s.kill(); await s.restart();
 const p=await signedIn(s,"/c/c",{viewport:{width:1100,height:1250}});
 const shot=async(n,q=p)=>{await q.waitForTimeout(500);await q.screenshot({path:`/tmp/r7-${n}.png`})};
 const txt=async(n,q=p)=>{await q.waitForTimeout(700);console.log(n,JSON.stringify(await q.locator("main").innerText()))};
 await button(p,"Thought").click(); await button(p,/^Account/).click(); await shot("a");
 await p.keyboard.press("Escape");
 await s.backend.control("e",{action:"acquire",ttlMs:60000}).catch(e=>console.log(e.message));
 await p.goto(s.url+"/#/c/e"); await p.getByRole("textbox",{name:"Message"}).fill("ls"); await p.keyboard.press("Enter"); await button(p,"Allow").click(); await txt("control");
 for(const a of [["send"],["approve"],["read,send","--prefix","x-"]]){
  const o=await s.tk.run(["token","create","t"+a.length+a[0][0],"--scope",...a]); const t=/tk_\S+/.exec(o.stdout)?.[0];
  const q=await newPage(s); await q.goto(s.url); await q.getByLabel("Token").fill(t); await q.keyboard.press("Enter");
  if(a[0]!="approve"){await q.getByRole("combobox",{name:"Agent"}).selectOption("shell");await q.getByRole("textbox",{name:"Message"}).fill("ls"); await q.keyboard.press("Enter");}
  await txt(a.join(),q); await q.close();
 }
 await s.kill();
 console.log(execSync(`f=$(grep -rl '"conversationId":"d"' ${s.tk.home} --include=*.jsonl); echo $f; sed -i '2s/echo hi/echo ho/;3s/^{/x/' $f || true`).toString());
 await s.restart();
 await p.goto(s.url+"/#/c/d"); await p.reload(); await txt("damaged"); await p.goto(s.url+"/#/inbox"); await txt("inbox");
 await p.goto(s.url+"/#/c/c"); await p.emulateMedia({colorScheme:"dark"}); await button(p,"Thought").waitFor(); await s.kill(); await p.keyboard.press("?"); await shot("b");
},90000);
