"""The request that takes a step back, or brings it back."""

from course_tools.errors import CourseError
from course_tools.gradebook.decisions import Decision, Kind, not_undone
from course_tools.marking.desk import Desk, Reply
from course_tools.marking.placing import move_files


def undo(desk: Desk, step: str, restore: bool = False, by: str = "") -> Reply:
    """Undoing is one more decision, and so is undoing that."""
    with desk.course.lock():
        made = desk.book.decisions(step=[step])
        undoings = desk.book.decisions(kind=[Kind.UNDO])
        if not made or bool(not_undone([*made, *undoings])) == restore:
            raise CourseError(f"That step has been {'restored' if restore else 'undone'} already.")
        changed = {each for decision in made for each in move_files(desk, decision, restore)}
        target = [each.step for each in undoings if each.value == step][-1] if restore else step
        students = {each.student for each in made}
        with desk.book.step(sorted(students - {""}), by) as now:
            now.new += [Decision(Kind.UNDO, student, value=target) for student in students]
    desk.grade(changed)
    return {"message": "Restored." if restore else "Undone."}
