/** Reads and writes the zips of projects, and rejects unsafe or damaged entries. */
package dev.headway.project.archive;
