# The plugin ships as source, which Gradle compiles on first use: building jarferry needs no Java.
gradledir = $(pkgdatadir)/gradle
gradlesrcdir = $(gradledir)/src
dist_gradle_DATA = gradle-shim/load.gradle gradle-shim/try.gradle
dist_gradlesrc_DATA = \
	gradle-shim/src/Artifact.java \
	gradle-shim/src/Binary.java \
	gradle-shim/src/Description.java \
	gradle-shim/src/JarferryExtension.java \
	gradle-shim/src/JarferryPack.java \
	gradle-shim/src/JarferryPlugin.java \
	gradle-shim/src/Stamps.java
