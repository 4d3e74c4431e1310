/** Stores projects, their versions and their archives. */
package dev.headway.store.project;
