// Apart from presentation.test.js, because the runner's time limit covers a whole file.

import { useWorkbench } from "../support/browser.js";
import { testEveryPage } from "../support/every-page.js";
import { householdDayPages, householdPages, householdSamplePages } from "../support/household-pages.js";

testEveryPage(useWorkbench(), { Household: householdPages, "Household on the day": householdDayPages, "Household's sample": householdSamplePages });
