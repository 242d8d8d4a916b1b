#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Muster
{
    // The structs of muster.h.

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativePoint
    {
        public double X, Y, Z;

        public Vector3 ToVector() => new Vector3((float)X, (float)Y, (float)Z);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeError
    {
        public IntPtr Message, Cause, Remedy, File;
        public nuint Line;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeFile
    {
        public IntPtr Name, Bytes;
        public nuint Size;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeOptions
    {
        public Axes Axes;
        public byte HasSeed;
        public ulong Seed;
        public IntPtr Files;
        public nuint FileCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeWho
    {
        public ulong Group;
        public AgentId* Agents;
        public nuint Count;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeBody
    {
        public ulong Group;
        public double Radius;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeIds
    {
        public void* Items;
        public nuint Count;

        public T[] ToArray<T>() where T : unmanaged => new ReadOnlySpan<T>(Items, (int)Count).ToArray();
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativePath
    {
        public NativePoint* Points;
        public nuint Count;
        public double Length;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeEvent
    {
        public EventKind Kind;
        public ulong Agent, Group;
        public NativePoint At;
        public ulong Link;
        public double Seconds;
        public ulong Other;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeHit
    {
        public NativePoint At, Normal;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeCrossing
    {
        public ulong Link;
        public NativePoint From, To;
        public double Progress;
    }
}
