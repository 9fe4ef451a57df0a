// The self-contained page: it has every payload, and asks nobody for anything.

import { Preview } from "../page/preview.js";
import { tabStore } from "../store.js";

new Preview({ store: tabStore });
