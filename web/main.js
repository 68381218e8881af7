/** @file Starts the viewer in a report. */
