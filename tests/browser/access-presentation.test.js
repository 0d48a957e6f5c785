import { accessPages } from "../support/access-pages.js";
import { useWorkbench } from "../support/browser.js";
import { testEveryPage } from "../support/every-page.js";

testEveryPage(useWorkbench(), { access: accessPages });
