/** Formats users' text for messages, and finds the quoted parts of a value. */
package dev.headway.project.text;
