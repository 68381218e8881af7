/** @file Zoom and search for a standalone SVG. */
