#nullable enable
using System;
using System.Linq;
using UnityEngine;

namespace Muster.Unity
{
    /// <summary>Owns a world and steps it in FixedUpdate. Groups and obstacles go on objects beneath it.</summary>
    [AddComponentMenu("Muster/World")]
    public sealed class MusterWorld : MonoBehaviour
    {
        [Tooltip("The ground, centred on the origin, in metres. Zero gives an endless plane.")]
        public Vector2 size;

        [Tooltip("Readable meshes to walk on, instead of flat ground.")]
        public MeshFilter[] level = Array.Empty<MeshFilter>();

        [Tooltip("Decides all that is random.")]
        [Min(0)]
        public int seed;

        private World? world;

        /// <summary>Raised after each step.</summary>
        public event Action? Stepped;

        /// <summary>The world, which is made when it is first asked for.</summary>
        public World World => world ??= level.Length > 0
            ? World.OnLevel(level.SelectMany(LevelMesh.CornersOf), Axes.YUpLeft, (ulong)seed)
            : new World(size.x > 0 ? Ground.Size(size.x, size.y) : Ground.Endless, Axes.YUpLeft, (ulong)seed);

        internal static MusterWorld Above(Component part)
        {
            MusterWorld? found = part.GetComponentInParent<MusterWorld>();
            return found != null
                ? found
                : throw new InvalidOperationException($"{part.name} has no MusterWorld above it; move it beneath one");
        }

        internal bool Holds(World other) => world == other;

        private void FixedUpdate()
        {
            World.Step(Time.fixedDeltaTime);
            Stepped?.Invoke();
        }

        private void OnDestroy()
        {
            world?.Dispose();
            world = null;
        }
    }
}
