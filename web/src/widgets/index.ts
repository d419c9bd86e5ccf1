import { BeliefDistribution } from "./distribution";
import { BeliefProbability } from "./probability";

// Survey platforms load the script once for each question on a page.
if (!customElements.get("belief-distribution")) {
  customElements.define("belief-distribution", BeliefDistribution);
  customElements.define("belief-probability", BeliefProbability);
}
