// What each of Briefings' pages loads. Each part looks for its own elements.

import "./reader.js";
import "./runner.js";
