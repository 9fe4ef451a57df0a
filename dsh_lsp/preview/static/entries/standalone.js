// The self-contained page: it shows the view that it was written with.

import { Preview } from "../page/preview.js";

new Preview();
