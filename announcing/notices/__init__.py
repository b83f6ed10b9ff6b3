"""What a member is told by mail or on Discord: who, how, and in what words."""
