// A picture that had to shrink to fit the page grows at a tap, and can then be moved sideways.
addEventListener("DOMContentLoaded", () => {
  for (const picture of document.querySelectorAll("article .cell_output img")) {
    const toggle = () => picture.classList.toggle("enlarged");
    picture.tabIndex = 0;
    picture.onclick = toggle;
    picture.onkeydown = ({ key }) => key === "Enter" && toggle();
  }
});
