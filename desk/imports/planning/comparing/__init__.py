"""Which of a file's rows came in before, and which have changed, moved or left since."""
