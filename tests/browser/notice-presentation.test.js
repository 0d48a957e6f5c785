import { after } from "node:test";
import { useWorkbench } from "../support/browser.js";
import { testEveryPage } from "../support/every-page.js";
import { startMailpit } from "../support/mailpit.js";
import { noticePages } from "../support/notice-pages.js";

const mailpit = await startMailpit();
after(() => mailpit.signal("SIGKILL"));

testEveryPage(useWorkbench([], mailpit.settings), { notifications: (page, visitor) => noticePages(page, visitor, mailpit) });
