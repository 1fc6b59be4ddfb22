// One explorer, alone in its page.

import "./embed.css";
import { showFigures } from "./figures.js";

showFigures();
