/** Determines a project's format from its file names, and reads or unpacks its files. */
package dev.headway.project.layout;
