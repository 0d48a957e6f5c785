// What each of Pursuits' pages loads.

import "./proof-console.js";
import "./triage.js";
