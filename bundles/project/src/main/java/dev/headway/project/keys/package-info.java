/** The property keys that Headway knows, and which of them a project uses. */
package dev.headway.project.keys;
