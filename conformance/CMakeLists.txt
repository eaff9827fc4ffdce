# Programs
