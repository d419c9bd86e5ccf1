// Keeps each verdict, and the total, out of sight until the respondent has watched the draw.
(() => {
  const unwatched = new Set(document.querySelectorAll("belief-draw"));
  const sums = document.getElementById("sums");
  for (const draw of unwatched) {
    const verdict = draw.nextElementSibling;
    verdict.hidden = sums.hidden = true;
    draw.addEventListener("drawn", () => {
      unwatched.delete(draw);
      verdict.hidden = false;
      sums.hidden = unwatched.size > 0;
    });
  }
})();
